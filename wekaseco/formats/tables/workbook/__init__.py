"""Excel workbooks, through openpyxl."""
