-- What key format 2 does with each row is beside it.
INSERT INTO links (id, url) VALUES
  (1, 'https://example.com/a'),                  -- nothing
  (2, 'https://github.com/Ann/Tool'),            -- gives it the key of row 3
  (3, 'https://github.com/ann/tool'),
  (4, 'https://example.com/changelog#v1.2.0'),   -- keeps the fragment
  (5, 'model.pt'),                               -- gives it no key
  (6, 'https://boards.greenhouse.io/acme/jobs/111'),
  (7, 'https://boards.greenhouse.io/acme/jobs/111?gh_src=abc123'), -- gives it the key of row 6
  (8, 'https://example.com/posts/42/why-the-tide-turns-twice-a-day'); -- masks the title in its pattern
