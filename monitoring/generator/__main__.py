from monitoring.generator.boards import BOARDS
from monitoring.generator.layout import OUTPUT

for board in BOARDS:
    (OUTPUT / board.file_name).write_text(board.to_json())
