from wekaseco.formats.text_tables import TextTable, as_plain


def test_columns_line_up_under_wide_letters_and_accents():
    rows = [["茶茶茶", "1"], ["the\N{COMBINING ACUTE ACCENT}", "22"], ["[red]", "3"]]
    assert as_plain(TextTable("Drinks", ["name", "n"], rows)).splitlines()[2:] == [
        "name     n",
        "------  --",
        "茶茶茶   1",
        "the\N{COMBINING ACUTE ACCENT}     22",
        "[red]    3",
    ]
