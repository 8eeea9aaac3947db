import pytest
from helpers import refusal

from driftbandits import InputError
from driftbandits.book.parameter_file import read_settings
from driftbandits.book.plan import plan


def values(book, *overrides, text=None, encoding="utf-8", **options):
    file = None
    if text is not None:
        file = book.root / "mine.yaml"
        file.write_bytes(text.encode(encoding))
    return {c.name: c.values for c in plan(book, file=file, overrides=overrides, **options)}


def test_typed_values_arrive_in_their_proper_types(book):
    got = values(book, ("horizon", "1e6"), ("flag", "false"), ("initial", "[0.1,0.9]"))
    expected = {"profile": "standard", "horizon": 10**6, "flag": False, "initial": (0.1, 0.9)}
    assert got["evolving_one"] == expected
    assert isinstance(got["evolving_one"]["horizon"], int)
    assert got["theorem_x"] == {"profile": "standard"}


def test_the_narrower_scope_wins_and_the_command_line_beats_the_file(book):
    text = "evolving_one:\n  runs: 5\nruns: 4\nhorizon: 7\nprofile: paper\n"
    got = values(book, ("horizon", "8"), text=text)
    assert got["evolving_one"] == {"profile": "paper", "runs": 5, "horizon": 8}
    assert got["evolving_other"]["runs"] == 4


CLEAN = (
    "# Für mich\nformat: 1\nprofile: quick\nevolving:\n  horizon: 1000000\n  initial: [0.1, 0.9]\n"
)
TYPED = [
    ("\n", "\r\n"),
    ("\n", "\r"),
    ("\n", " \t\n\t\n"),
    ("  ", "\t"),
    (": ", ":\t"),
    (" ", "\u00a0"),
    (": ", "\u00a0: "),
    (CLEAN, CLEAN.upper()),
    ("quick", "“quick”  # for now"),
    ("profile: quick", "‘profile’: „quick“"),
    ("[0.1, 0.9]", "[“0.1”,\t“0.9”]"),
    ("1000000", "1e6"),
    ("1000000", "'1E6'"),
    ("1000000", "1_000_000"),
    ("format: 1", "---\nformat: 1.0"),
    ("format: 1", "Profile: quick"),
    ("format: 1", "theorem:\n  # delta: 0.1\nevolving_one:\nevolving_other: {}"),
    (CLEAN, '{"horizon": 1000000.0, "profile": "quick", "initial": [0.1, 0.9]}'),
]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(CLEAN, encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")]
    + [(CLEAN.replace(*change), encoding) for change in TYPED for encoding in ("utf-8", "cp1252")],
)
def test_a_parameter_file_as_people_save_it(book, text, encoding):
    got = values(book, text=text, encoding=encoding)
    assert got["evolving_one"] == {"profile": "quick", "horizon": 10**6, "initial": (0.1, 0.9)}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "name", ["año.csv", "aÜb×.csv", "Bob’s “best”\u00a0log.csv", r"C:\new\données.csv"]
)
def test_the_inside_of_a_value_is_kept(tmp_path, name, encoding):
    (tmp_path / "a.yaml").write_bytes(f"log: {name}\nown:\n\tlog: “{name}”\n".encode(encoding))
    assert [g[:2] for g in read_settings(tmp_path / "a.yaml")] == [("log", name), ("own.log", name)]


@pytest.mark.parametrize("text", ["log: aÜb.csv", "log: aÜb.csv\nencoding: windows-1252"])
def test_utf_8_is_never_taken_for_another_encoding(tmp_path, text):
    (tmp_path / "a.yaml").write_bytes(text.encode())
    assert read_settings(tmp_path / "a.yaml")[0][:2] == ("log", "aÜb.csv")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", ["", "# runs: 3\n", "evolving:\n"])
def test_an_empty_file_sets_nothing(book, text, encoding):
    assert values(book, text=text, encoding=encoding)["evolving_one"] == {"profile": "standard"}


@pytest.mark.parametrize("blank", ["", "None", "none", "null", "~"])
def test_no_value_is_the_default(book, blank):
    got = values(book, text=f"runs: 9\nevolving_one:\n  runs: {blank}\n  horizon: {blank}\n")
    assert got["evolving_one"] == {"profile": "standard", "runs": None, "horizon": 100}
    assert got["evolving_other"]["runs"] == 9


def test_none_on_the_command_line_undoes_the_file_and_free_text_may_be_none(book):
    got = values(book, ("runs", "None"), text="runs: 1,000\nflag: none\n")
    assert got["evolving_one"] == {"profile": "standard", "runs": None, "flag": "none"}


def test_a_block_may_be_shared(book):
    text = "evolving_one: &both\n  runs: 3\nevolving_other:\n  <<: *both\n  seed: 2\n"
    assert values(book, text=text)["evolving_other"] == {
        "profile": "standard",
        "runs": 3,
        "seed": 2,
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("runs: 3\nruns: 4\n", "line 2.*duplicate"),
        ("runs: 3\nRuns: 4\n", "line 2: runs has another value in .*line 1"),
        ("evolving.runs: 3\nevolving:\n  runs: 4\n", "line 3.*another value in .*line 1"),
        ("My parameters\nruns: 3\n", "line 2.*start other lines with #"),
        ("# mine\nruns = 3\n", "line 2.*name: value"),
        ("seed: 1\nruns:3\nhorizon: 5\n", "line 2.*space after the colon"),
        ("evolving:\n  runs:3\n", "line 1: evolving names chapters"),
        ("evolving:\n\truns: 3\n  seed: 1\n", "line 3: indent"),
        ("initial: [0.5, 0.5\nruns: 3\n", "line 1.*brackets"),
        ("profile: 'quick\nruns: 3\n", "line 1: close the quotes"),
        ('flag: "C:\\Users"\n', "line 1.*backslashes"),
        ("```yaml\nruns: 3\n```\n", "line 1: remove the ```"),
        ("seed: 1\nruns: 3\x07\n", "line 2.*not text"),
        ("seed: 1\nevolvng:\n", "line 2: unknown"),
        ("evolving:\n  seed: 1\n  rnus: 3\n", "line 3.*Did you mean 'runs'"),
        ("delta: 0,01\nevolving.delta: 0,01", "line 1.*different things"),
        ("evolving.delta: 0,01", "line 1.*no commas"),
        ("seed: 1\r\nruns: 1,000\r\n", "line 2: runs = 1,000.*no commas"),
        ("format: 2\n", "line 1.*format 2"),
        ("runs: !!python/object/apply:os.getcwd []\n", "line 1"),
    ],
)
def test_a_bad_parameter_file_is_refused_with_the_cause(book, text, cause):
    with pytest.raises(InputError, match=cause):
        values(book, text=text)


def test_a_file_that_is_not_text_is_refused(book):
    with pytest.raises(InputError, match="save it as plain text"):
        values(book, text=bytes(range(256)).decode("latin-1"), encoding="latin-1")


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        ("-p horizn 5", "Did you mean 'horizon'?"),
        ("-p horizon nan", "give a number"),
        ("-p horizon -5", "greater than or equal to 1"),
        ("-p horizon 1e15", "less than or equal to"),
        ("-p matrix [[0.5,0.5],[0.5]]", "rows differ"),
        ("-p initial [0.2,0.2,0.6]", "give 2 shares"),
        ("-p delta 0.1", "write evolving.delta or theorem.delta"),
        ("-p theorem.delta 1.5", "less than 1"),
        ("-p nothing.runs 3", "unknown chapter"),
        ("theorem_x -p runs 3", "unknown parameter 'runs'"),
        ("evolving_on", "Did you mean 'evolving_one'?"),
        ("-f absent.yaml", "that exists"),
    ],
)
def test_bad_parameters_exit_2_before_any_work(book, capsys, arguments, remedy):
    assert remedy in refusal(capsys, "report", *arguments.split())
    assert not (book.root / "report").exists()


def test_a_value_derived_in_the_parameters_cell_is_refused(book):
    book.source("theorem_x").write_text('# %% tags=["parameters"]\nn = 5\nhalf = n / 2\n')
    with pytest.raises(InputError, match="only literals"):
        plan(book)


@pytest.mark.parametrize(
    ("annotation", "remedy"),
    [("Horizon", "import Horizon from"), ("Horizn", "Did you mean 'Horizon'"), ("int", "n = 0.5")],
)
def test_a_kind_that_is_missing_or_does_not_fit_is_refused(book, annotation, remedy):
    book.source("theorem_x").write_text(f'# %% tags=["parameters"]\nn: {annotation} = 0.5\n')
    with pytest.raises(InputError, match=remedy):
        plan(book)


def test_a_plain_kind_shares_a_name_with_one_of_the_kit_s(book):
    book.source("theorem_x").write_text('# %% tags=["parameters"]\nruns: int = 5\n')
    assert {each["runs"] for each in values(book, ("runs", "7")).values()} == {7}
