# A published version. Sluice refuses it if any file here is changed.
sluice: 1
version: 1
published: 2027-01-04T21:38:43Z
note: Für den März
files:
  - path: month.flow
    copy: month.flow.frozen
    checksum: d133ce5dd24c638634495f2eabc90cd5a8c0561d84a7bb38bdf70a50fe18d757
  - path: lib/tax.flow
    copy: tax.flow.frozen
    checksum: 12575bd366b6c33ee1d54338c7d9d75e54d0d40d55067d8118543bb7bf1a8616
checksum: fa483f8c319a65b265048430881d973c91626eaa70d4262736af4737fc0473b7
