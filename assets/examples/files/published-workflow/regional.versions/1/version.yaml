# A published version. Sluice refuses it if any file here is changed.
sluice: 1
version: 1
published: 2027-01-04T14:55:58Z
note: Approved totals by region
files:
  - path: regional.flow
    copy: regional.flow.frozen
    checksum: 503491704866f06cee207d8b203da30c50dca0312293de0c36db82c9207bbb08
checksum: cff31c8642eb47f98d8e9b6251883418ca1038b76a3328addf34edd899fdf6f5
