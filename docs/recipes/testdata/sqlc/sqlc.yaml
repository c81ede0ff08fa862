version: "2"
sql:
  - engine: sqlite
    schema: migrations
    queries: queries.sql
    gen:
      go: { package: main, out: ., omit_unused_structs: true }
