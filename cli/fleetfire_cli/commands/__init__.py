"""One module for each group of commands, with a `commands` that main.py adds.

Every run imports all of these modules, so each command imports what it needs only once it is called.
"""
