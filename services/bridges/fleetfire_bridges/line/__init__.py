"""Hold That Line, for a web page that two players share and that knows no rules."""
