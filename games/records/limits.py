"""The limits on what a file may hold, all far above real use."""

from games.common.limits import MEBIBYTE

JSON_DEPTH = 20
# One JSON record, or one line of a CSV file. A game of a thousand deals at a full table fits.
RECORD_CHARACTERS = 4 * MEBIBYTE
MISTAKES_IN_A_RECORD = 100
WARNINGS = 200
LARGEST_STAKE = 10_000
LARGEST_NET = 10**12

ROWS_ABOVE_HEADER = 100
ROWS_IN_A_GAME = 15_000
CELL_CHARACTERS = 250
CSV_COLUMNS = 1000

# A spreadsheet may pad a sheet to its last row, which is a little over a million.
EMPTY_LINES = 2_000_000
# Headers, headings and what a template's formulas leave. Each has to be read to see that it is no player's.
ROWS_OF_NO_PLAYER = 100_000

XLSX_UNPACKED_BYTES = 64 * MEBIBYTE
XLSX_PARTS = 1000
XLSX_COLUMNS = 100
# Elements of XML. Excel allows 65,490 cell formats.
XLSX_STYLES_AND_NAMES = 150_000
XLSX_DIFFERENT_TEXTS = 250_000
# Elements of XML too. Excel allows 16,384 cells, and each may have a value and a formula.
XLSX_ELEMENTS_IN_A_ROW = 100_000
# Rows and cells that have only a format, above a sheet's last value. Each value allows some more.
XLSX_EMPTY_CELLS = 500_000
# In all sheets together, down to their last values. It is as many as Excel allows in one.
XLSX_ROWS = 2**20
