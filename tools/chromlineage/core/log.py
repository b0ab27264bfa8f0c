"""The package's logger."""

import logging

from chromlineage.core.provenance import ProvenanceLogger

log = ProvenanceLogger(logging.getLogger("chromlineage"))
