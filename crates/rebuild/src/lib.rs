//! Programs that rebuild the shipped models (`src/bin/`).
