"""The result of `export_anndata`."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from chromlineage.analyses.result import Result
from chromlineage.io.writing.writers import Content

if TYPE_CHECKING:
    from anndata import AnnData


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ExportAnndataResult(Result):
    """The study as an AnnData, which `to_anndata()` returns and `save` writes to `study.h5ad`."""

    _adata: AnnData

    def to_anndata(self) -> AnnData:
        """Return the study as an AnnData.

        Returns
        -------
        AnnData
            Cell types × loci. It is a copy, which the caller may modify.
        """
        return self._adata.copy()

    def files(self) -> dict[str, Content]:
        return {"study.h5ad": partial(self._adata.write_h5ad, compression="gzip", compression_opts=1)}
