"""`driftbandits course`"""

import argparse
import shlex

from driftbandits.course import write_course

NEXT = """\
Give students the notebooks in release/. Keep source/, which has the answers and hidden tests.
Put each copy that comes back at submitted/STUDENT/NAME/NAME.ipynb, and then:

  cd {folder}
  nbgrader autograde {name}
  nbgrader export

That writes grades.csv. Mark the written answers in `jupyter lab`, under Nbgrader > Formgrader.
Grading runs the students' code as you, with no sandbox.

The solutions are public: they come with this package. `-p NAME VALUE` changes a class's
numbers, but the public code still passes. Count the written answers, or edit source/ and run
`nbgrader generate_assignment NAME --force`."""


def course_command(args: argparse.Namespace) -> None:
    assignments = write_course(args.folder, dict(args.parameters))
    print(f"Wrote {len(assignments)} assignments in {args.folder}\n")
    for each in assignments:
        marks = f"{each.points('check')} automatic points, {each.points('written')} written"
        values = ", ".join(f"{name} = {value!r}" for name, value in each.parameters().items())
        print(f"  {each.name}: {marks}\n    {values}")
    print("\n" + NEXT.format(folder=shlex.quote(str(args.folder)), name=assignments[0].name))
