# A published version. Sluice refuses it if any file here is changed.
sluice: 1
version: 1
published: 2027-01-04T21:38:43Z
files:
  - path: close.flow
    copy: close.flow.frozen
    checksum: ccb4850772925bed76bf692de02543d07dcd59989110de5278cab9628636fd75
runs:
  - object: Month
    path: month.flow
    version: 1
    latest: true
    checksum: fa483f8c319a65b265048430881d973c91626eaa70d4262736af4737fc0473b7
checksum: 3a4c9eabd37f9867975fe9f5faf762e5be9515b29d065aa9d642d6f20ad9c3ec
