sluice: 1
connections:
  books: postgres://ana@db.example.org:5433/books?password_env=BOOKS_PASSWORD
