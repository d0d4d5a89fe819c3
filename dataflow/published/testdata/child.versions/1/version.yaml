# A published version. Sluice refuses it if any file here is changed.
sluice: 1
version: 1
published: 2027-01-04T14:59:45Z
files:
  - path: child.flow
    copy: child.flow.frozen
    checksum: 19b56f3542e70651bddfdca72d3e6bda1d6d74dd6f4afa4f310698f0d559d886
checksum: 1be161472783e6c26e964e6a2714a1d518265fcb0857ed081f3fa828975b1c27
