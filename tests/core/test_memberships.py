import numpy as np

from chromlineage.io.tables.groups import read_memberships


def test_read_memberships_accepts_overlapping_groups(tmp_path):
    rows = ["chr2\t5\t9\tx\tup", "chr1\t0\t4\ty\tup", "chr2\t5\t9\tx\tdown", "chr2\t5\t7\tz\t."]
    (path := tmp_path / "changes.tsv").write_text("\n".join(["chrom\tstart\tend\tid\tgroup", *rows, ""]))
    groups = read_memberships(path)
    regions = {name: set(groups.loci.format_regions()[member_rows]) for name, member_rows in groups.members().items()}
    assert regions == {"down": {"chr2:5-9"}, "up": {"chr1:0-4", "chr2:5-9"}}
    assert groups.compute_means(np.c_[groups.loci.end]).tolist() == [[9], [6.5]]
