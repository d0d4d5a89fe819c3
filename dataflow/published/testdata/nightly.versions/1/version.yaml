# A published version. Sluice refuses it if any file here is changed.
sluice: 1
version: 1
published: 2027-01-04T14:59:45Z
note: 'Für "März": 100%'
files:
  - path: nightly.flow
    copy: nightly.flow.frozen
    checksum: c272d09759b8f1b174084d997be61ab8f7cb712a5d84dc3575167c0c72d31332
  - path: lib/nightly.flow
    copy: nightly.flow.2.frozen
    checksum: 458066a182c06753fce2806c7f20df79bd666bbe113a667ed12d0af260b7359a
runs:
  - object: Pinned
    path: child.flow
    version: 1
    latest: true
    checksum: 1be161472783e6c26e964e6a2714a1d518265fcb0857ed081f3fa828975b1c27
  - object: Frozen
    path: lib/nightly.flow
checksum: 209070c07fce08a5f99ec996356cfd7a7629b73d8eb320c8ef56c2e7b9c02517
