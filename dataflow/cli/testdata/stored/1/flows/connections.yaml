sluice: 1
connections:
  shop: sqlite:shop.db
