"""The editor that Python callers get."""

from wsi_core.figures.notebook import shown
from wsi_core.inventory.editor import Editor
from wsi_core.senses.cut import Cut


class ShownEditor(Editor):
    """Each of its cuts can be shown in a notebook, as those of `Model.senses` can."""

    @property
    def cut(self) -> Cut:
        return self._cut

    @cut.setter
    def cut(self, cut: Cut) -> None:
        self._cut = shown(cut, self.model.corpus)
