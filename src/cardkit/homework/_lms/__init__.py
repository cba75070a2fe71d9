"""Learning management systems (LMSs): their file names, rosters and grade uploads."""
