"""One package per tool: `spec` declares it, `api` runs it, `result` holds its outputs, other modules its method."""
