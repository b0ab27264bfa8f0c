"""A subprocess that converts CRAM or SAM on standard input to uncompressed BAM on standard output.

A separate process lets htslib decode concurrently with the counting, and lets samples be read in parallel.
"""

import sys

import pysam

# Decode QNAME to TLEN but not SEQ, so that htslib never searches for a CRAM's reference, on disk or online.
_REQUIRED_FIELDS_OPTION = b"required_fields=0x1FF"


def main() -> None:
    pysam.set_verbosity(0)
    try:
        with (
            pysam.AlignmentFile(sys.stdin.buffer, format_options=[_REQUIRED_FIELDS_OPTION]) as alignments,  # type: ignore[list-item]
            pysam.AlignmentFile(sys.stdout.buffer, "wbu", template=alignments) as output,
        ):
            for read in alignments.fetch(until_eof=True):
                output.write(read)
    except (OSError, ValueError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
