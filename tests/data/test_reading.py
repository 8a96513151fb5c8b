import gzip
import unicodedata

import numpy as np
import pandas as pd
import pytest

from foldproof.data import table as limits
from foldproof.data.columns import read_column
from foldproof.data.fingerprint import fingerprint
from foldproof.data.reading import options, read_table
from foldproof.errors import InputError
from foldproof.spec.data import Column, Reading


def csv(frame, **options):
    return frame.to_csv(index=False, lineterminator="\n", **options)


RESAVED = {
    "plain": csv,
    "tabs": lambda t: csv(t, sep="\t"),
    "spaces between": lambda t: csv(t, sep=" ", na_rep="NA"),
    "decimal commas": lambda t: csv(t, sep=";", decimal=","),
    "quoted decimal commas": lambda t: csv(t, decimal=","),
    "byte-order mark": lambda t: csv(t).encode("utf-8-sig"),
    "windows": lambda t: csv(t).replace("\n", "\r\n").encode("cp1252"),
    "utf-16": lambda t: csv(t, sep="\t").encode("utf-16"),
    "old mac": lambda t: csv(t).replace("\n", "\r"),
    "separate accents": lambda t: unicodedata.normalize("NFD", csv(t)),
    "all quoted": lambda t: csv(t, quoting=1),
    "spaces": lambda t: csv(t).replace(",", " , "),
    "spaces before quotes": lambda t: csv(t, quoting=1).replace(",", ", "),
    "empty rows": lambda t: csv(t).replace("\n005", "\n\n,,,,,\n  \n005") + "\n\n",
    "title": lambda t: "Admissions, by town\n\n" + csv(t),
    "padded title": lambda t: "Admissions;;;;;\nRows;40;;;;\n" + csv(t, sep=";"),
    "group names": lambda t: "who,,body,body,,\n" + csv(t),
    "separator line": lambda t: "sep=|\n" + csv(t, sep="|"),
    "spare separators": lambda t: csv(t).replace("\n", ",\n"),
    "spare separators below": lambda t: csv(t).replace("\n", ",\n").replace(",\n", "\n", 1),
    "row numbers": lambda t: t.to_csv(),
    "exponents": lambda t: csv(t, float_format="%.4e"),
    **{f"missing {m}": lambda t, m=m: csv(t, na_rep=m) for m in ("?", ".", "NA", "NaN", "#N/A")},
    **{
        f"dates {form}": lambda t, form=form: csv(t, date_format=form)
        for form in ("%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%Y/%m/%d", "%d%b%Y", "%B %d, %Y")
    },
}


@pytest.mark.parametrize("form", RESAVED)
def test_a_resaved_file_gives_the_clean_table(form, patients, text_file):
    table = read_table(text_file(RESAVED[form](patients)))
    pd.testing.assert_frame_equal(table.frame, patients)


@pytest.mark.parametrize(
    "suffix", ["csv.gz", "xlsx", "XLSX", "parquet", "dta", "sav", "zsav", "xpt"]
)
def test_every_format_gives_the_same_table(suffix, patients, tmp_path):
    import pyreadstat

    path = tmp_path / f"data.{suffix}"
    if suffix == "csv.gz":
        patients.to_csv(path, index=False)
    elif suffix == "parquet":
        patients.to_parquet(path)
    elif suffix.lower() == "xlsx":
        with path.open("wb") as file:
            patients.to_excel(file, index=False, startrow=2, startcol=1, engine="openpyxl")
    elif suffix == "zsav":
        pyreadstat.write_sav(patients, path, compress=True)
    else:
        getattr(pyreadstat, f"write_{suffix.replace('xpt', 'xport')}")(patients, path)
    pd.testing.assert_frame_equal(read_table(path).frame, patients)


@pytest.mark.parametrize("suffix", ["xls", "xlsb", "ods", "por"])
def test_rarer_formats_give_the_same_table(suffix, root, tmp_path):
    """The workbooks hold these rows, as xlwt, pyxlsbwriter and odfpy wrote them."""
    import pyreadstat

    visits = pd.DataFrame(
        {
            "id": [f"00{i}" for i in range(6)],
            "age": [40.5, 41.5, np.nan, 43.5, 44.5, 45.5],
            "sex": ["m", "fé"] * 3,
            "seen": pd.date_range("2020-01-01", periods=6, unit="us"),
            "flag": ["False", "True"] * 3,
        }
    )
    path = root / f"tests/data/workbooks/visits.{suffix}"
    if suffix == "por":  # It has only ASCII, and names in capitals.
        visits, path = visits.drop(columns="sex").rename(columns=str.upper), tmp_path / path.name
        pyreadstat.write_por(visits, path)
    pd.testing.assert_frame_equal(read_table(path).frame, visits)


def test_the_description_says_how_the_file_was_read(patients, text_file):
    text = "Title\n" + csv(patients, sep=";", decimal=",", na_rep="?")
    said = read_table(text_file(text.encode("cp1252"))).description
    for part in ("Windows-1252", "semicolons", "line 2", "decimal commas", "'?'", "40 rows"):
        assert part in said


def test_lines_count_titles_empty_rows_and_line_breaks(text_file):
    table = read_table(text_file('Title\na,b,c\n1,"x\ny",2\n\n \n3,z,4\n5,w,6\n'))
    assert table.lines.tolist() == [3, 7, 8]


def test_line_ends_converted_twice_make_no_empty_rows(text_file):
    table = read_table(text_file(b"a,b\r\r\n1,2\r\r\n3,4\r\r\n"))
    assert table.lines.tolist() == [2, 3] and "empty" not in table.description


@pytest.mark.parametrize("again", ["a,b", "c,d"])
def test_a_second_header_never_hides_the_rows_above_it(again, text_file):
    table = read_table(text_file("a,b\n" + "1,2\n" * 5 + f"\n{again}\n" + "3,4\n" * 20))
    with pytest.raises(InputError, match="not a number") as caught:
        read_column(table, "a")
    assert caught.value.problems[0].line == 8


def test_padded_digits_are_labels_only_when_they_look_like_codes(text_file):
    table = read_table(text_file("age,postcode\n" + "05,01234\n41,90210\n7,10001\n" * 20))
    assert read_column(table, "age")[0][:3].tolist() == [5, 41, 7]
    assert read_column(table, "postcode")[0][0] == "01234"
    assert "the digits in postcode are labels" in table.description


def test_none_and_na_are_categories_unless_stated(text_file):
    path = text_file("pain,region,dose\nNone,NA,NA\nMild,EU,2\n?,NA,None\n")
    table = read_table(path)
    assert table.frame["pain"].fillna("").tolist() == ["None", "Mild", ""]
    assert table.frame["region"].tolist() == ["NA", "EU", "NA"]
    assert table.frame["dose"].isna().tolist() == [True, False, True]
    assert "'NA' is a category in region" in table.description
    assert read_table(path, Reading(missing=["NA"])).frame["region"].count() == 1


def test_stated_codes_are_missing_however_they_are_written(text_file):
    table = read_table(text_file("a,b\n-99.0,unknown\n2,3\n"), Reading(missing=["-99", "Unknown"]))
    np.testing.assert_array_equal(table.frame, [[np.nan, np.nan], [2, 3]])


def test_long_ids_keep_every_digit(text_file):
    ids = [90071992547409921, 90071992547409922]
    for source in (text_file(f"id,x\n{ids[0]},1\n{ids[1]},2\n"), pd.DataFrame({"id": ids})):
        assert read_table(source).frame["id"].tolist() == list(map(str, ids))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a,b\n1.234,1\n987,2\n", [1.234, 987]),
        ("a;b\n1.234;1,5\n987;2\n", [1234, 987]),
        ("a;b\n1,234;1,5\n987;2\n", [1.234, 987]),
        ('a,b\n"1,234",1.5\n987,2\n', [1234, 987]),
        ("a;b\n1\xa0234,5;1\n−2;2\n", [1234.5, -2]),
    ],
)
def test_other_columns_settle_a_mark(text, expected, text_file):
    assert read_table(text_file(text)).frame["a"].tolist() == expected


@pytest.mark.parametrize(
    ("text", "key", "value", "first"),
    [
        ("a;b\n1.234;1\n987;2\n", "decimal", ",", 1234),
        ('a,b\n"1,234",1\n987,2\n', "decimal", ",", 1.234),
        ("a,b\n01/02/2024,1\n03/04/2024,2\n", "date_format", "%d/%m/%Y", pd.Timestamp(2024, 2, 1)),
        ("a,b\n13/02/24,1\n03/04/24,2\n", "date_format", "%d/%m/%y", pd.Timestamp(2024, 2, 13)),
    ],
)
def test_an_ambiguous_column_names_the_key_that_settles_it(text, key, value, first, text_file):
    path = text_file(text)
    with pytest.raises(InputError, match=f"data.read.{key}") as caught:
        read_column(read_table(path), "a")
    assert caught.value.problems[0].line == 2
    assert read_table(path, Reading(**{key: value})).frame["a"][0] == first


@pytest.mark.parametrize(
    ("text", "message", "line"),
    [
        ("", "empty", None),
        ("a,b\n", "no rows", None),
        ("1,2\n3,4\n5,6\n", "starts with numbers", 1),
        ("a,b,a\n1,2,3\n", "more than one column is called 'a'", 1),
        ("a,b,c\n1,2,3\n4,5\n6,7,8\n", "2 fields", 3),
        ("a,b\nr1,1,2\nr2,3,4\nr3,5,6\n", "3 fields", 2),
        ("a,b\nkg,cm\n1,2\n3,4\n5,6\n", "units", 2),
        ("a,b\nx,1\ny,2\nTotal,3\n", "totals", 4),
        ('a,b,c\n1,2,"x\n3,4,y\n5,6,z\n7,8,w\n', "quote", 2),
        (b"\x81\x00\x8d\x90\xff" * 20, "not UTF-8", None),
    ],
)
def test_a_broken_table_is_refused_at_its_line(text, message, line, text_file):
    with pytest.raises(InputError, match=message) as caught:
        read_table(text_file(text))
    assert caught.value.problems[0].line == line


@pytest.mark.parametrize("suffix", ["xlsx", "parquet", "dta", "sav", "sas7bdat", "csv.gz", "rds"])
def test_a_damaged_file_is_bad_input(suffix, text_file):
    with pytest.raises(InputError) as caught:
        read_table(text_file("a,b\n1,2\n", f"data.{suffix}"))
    assert caught.value.problems[0].remedy


def test_a_stated_encoding_is_used_and_an_unknown_one_refused(text_file):
    path = text_file("miasto,x\nŁódź,1\nGdańsk,2\n".encode("cp1250"))
    assert read_table(path, Reading(encoding="windows-1250")).frame["miasto"][0] == "Łódź"
    with pytest.raises(InputError, match="encoding"):
        read_table(path, Reading(encoding="klingon"))
    with pytest.raises(InputError, match="did you mean 'sheet'"):
        options({"sheets": "a"})


def test_limits_are_refused(text_file, monkeypatch):
    with pytest.raises(InputError, match="50,000 columns"):
        read_table(text_file(",".join(f"c{i}" for i in range(50_001)) + "\n"))
    monkeypatch.setattr(limits, "MOST_BYTES", 1000)
    with pytest.raises(InputError, match="unpacked"):
        read_table(text_file(gzip.compress(b"a,b\n" * 1000), "data.csv.gz"))


def test_a_workbook_needs_its_sheet_named_only_when_two_hold_tables(patients, tmp_path):
    path = tmp_path / "book.xlsx"
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"Notes": ["Exported"]}).to_excel(book, sheet_name="notes", index=False)
        patients.to_excel(book, sheet_name="2020", index=False)
    assert "sheet '2020'" in read_table(path).description
    with pd.ExcelWriter(path, mode="a") as book:
        patients[:5].to_excel(book, sheet_name="Pilot", index=False)
    with pytest.raises(InputError, match="data.read.sheet"):
        read_table(path)
    assert len(read_table(path, Reading(sheet="pilot")).frame) == 5


def test_merged_cells_fill_their_rows_and_failed_formulas_are_not_missing(tmp_path):
    from openpyxl import Workbook

    book = Workbook()
    for row in (["patient", "x"], ["a", 1], [None, 2], ["b", "#DIV/0!"], ["c", 4]):
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.save(tmp_path / "book.xlsx")
    table = read_table(tmp_path / "book.xlsx")
    assert table.frame["patient"].tolist() == ["a", "a", "b", "c"]
    with pytest.raises(InputError, match="#DIV/0!"):
        read_column(table, "x")


def test_value_labels_and_declared_missing_codes(tmp_path):
    import pyreadstat

    pyreadstat.write_sav(
        pd.DataFrame({"pain": [3.0, 1, 2, 9], "age": [40.0, 999, 50, 98]}),
        tmp_path / "data.sav",
        variable_value_labels={
            "pain": {1: "None", 2: "Mild", 3: "Bad", 9: "Refused"},
            "age": {98: "98 or over"},
        },
        missing_ranges={"pain": [9], "age": [999]},
    )
    table = read_table(tmp_path / "data.sav")
    pain, _ = read_column(table, "pain")
    assert pain.cat.categories.tolist() == ["None", "Mild", "Bad"]
    assert pain.cat.codes.tolist() == [2, 0, 1, -1]
    by_code, _ = read_column(table, "pain", Column(type="ordinal", levels=["1", "2", "3"]))
    assert by_code.cat.codes.tolist() == [2, 0, 1, -1]
    as_number, _ = read_column(table, "pain", Column(type="number", missing=["2"]))
    np.testing.assert_array_equal(as_number, [3, 1, np.nan, np.nan])
    np.testing.assert_array_equal(table.frame["age"], [40, np.nan, 50, 98])
    assert "declared missing codes" in table.description


def test_stata_floats_read_as_they_were_typed(tmp_path):
    frame = pd.DataFrame({"x": np.array([8.3, 0.1], "float32")})
    frame.to_stata(tmp_path / "data.dta", write_index=False)
    assert read_table(tmp_path / "data.dta").frame["x"].tolist() == [8.3, 0.1]


def test_pandas_own_types_and_a_repeated_index():
    given = pd.DataFrame(
        {
            "count": pd.array([1, None, 3], "Int64"),
            "small": pd.array([0.1, None, 3], "Float32"),
            "flag": pd.array([True, None, False], "boolean"),
            "grade": pd.Categorical([2, None, 1]),
            "when": pd.to_datetime(["2024-01-01 01:00", None, None]).tz_localize("Europe/Paris"),
            "mixed": [1, "2.5", None],
        },
        index=[7, 7, 7],
    )
    before = given.copy()
    frame = read_table(given).frame
    np.testing.assert_array_equal(
        frame[["count", "small", "grade", "mixed"]].T,
        [[1, np.nan, 3], [0.1, np.nan, 3], [2, np.nan, 1], [1, 2.5, np.nan]],
    )
    assert frame["flag"].fillna("").tolist() == ["True", "", "False"]
    assert frame["when"][0] == pd.Timestamp("2024-01-01")
    pd.testing.assert_frame_equal(given, before)


def test_the_three_ecq_files_are_one_table(shared):
    first, *others = (read_table(path).frame for path in shared.glob("data/formats/ECQ_J.*"))
    assert len(others) == 2
    for other in others:
        pd.testing.assert_frame_equal(other, first, check_exact=True)
        assert fingerprint(other) == fingerprint(first)
