"""What came of reading goldens, or of writing them."""

from pydantic import BaseModel

from afterword.core.golden.golden import Golden


class Finding(BaseModel, frozen=True):
    """`place` is a workbook's sheet, a path into JSON or YAML, or a golden's name."""

    place: str = ""
    row: int | None = None
    column: str = ""
    message: str = ""
    remedy: str = ""

    def saying(self, message: str, remedy: str = "", column: str = "") -> "Finding":
        return self.model_copy(update={"message": message, "remedy": remedy, "column": column or self.column})

    @property
    def where(self) -> str:
        return ", ".join(filter(None, [self.place, f"row {self.row}" if self.row else "", self.column]))

    def __str__(self) -> str:
        said = f"{self.where}: {self.message}" if self.where else self.message
        return f"{said}. {self.remedy}" if self.remedy else said


class Imported(BaseModel):
    """With any problem there are no goldens. `notes` lists what was left out or changed on the way."""

    goldens: list[Golden] = []
    problems: list[Finding] = []
    notes: list[Finding] = []
