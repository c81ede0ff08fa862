CREATE TABLE public._canonurl_keys (
    table_name text NOT NULL,
    rules text NOT NULL,
    version integer NOT NULL
);
CREATE TABLE public.links (
    id bigint NOT NULL,
    url text NOT NULL,
    url_key text NOT NULL,
    url_hash bytea NOT NULL,
    title text
);
ALTER TABLE public.links ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.links_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
INSERT INTO public._canonurl_keys VALUES ('links', 'default', 1);
INSERT INTO public.links OVERRIDING SYSTEM VALUE VALUES (1, 'https://example.com/a', 'https://example.com/a', '\x2dce0a4c50441bfccfa9caf4b58c3cba', '1');
INSERT INTO public.links OVERRIDING SYSTEM VALUE VALUES (2, 'https://github.com/Ann/Tool', 'https://github.com/Ann/Tool', '\xdfd2acb5db3ae98ba9d8806238eb43b3', '2');
INSERT INTO public.links OVERRIDING SYSTEM VALUE VALUES (3, 'https://github.com/ann/tool', 'https://github.com/ann/tool', '\x7999f03f6bf911d27593e95769a7d114', '3');
INSERT INTO public.links OVERRIDING SYSTEM VALUE VALUES (4, 'https://example.com/changelog#v1.2.0', 'https://example.com/changelog', '\x8c55d72bb3a27318a7f367ac7e5590d1', '4');
INSERT INTO public.links OVERRIDING SYSTEM VALUE VALUES (5, 'model.pt', 'https://model.pt', '\x684784153a79c4fd91f304da69a8706f', '5');
INSERT INTO public.links OVERRIDING SYSTEM VALUE VALUES (6, 'https://boards.greenhouse.io/acme/jobs/111', 'https://boards.greenhouse.io/acme/jobs/111', '\x5b9082376ae82e9644d82325701ba149', '6');
INSERT INTO public.links OVERRIDING SYSTEM VALUE VALUES (7, 'https://boards.greenhouse.io/acme/jobs/111?gh_src=abc123', 'https://boards.greenhouse.io/acme/jobs/111?gh_src=abc123', '\xcdfdb389d9be3feb11fe57feb47546d7', '7');
INSERT INTO public.links OVERRIDING SYSTEM VALUE VALUES (8, 'https://example.com/posts/42/why-the-tide-turns-twice-a-day', 'https://example.com/posts/42/why-the-tide-turns-twice-a-day', '\x44cd2f68298473499333d430a210bcfc', '8');
SELECT pg_catalog.setval('public.links_id_seq', 8, true);
ALTER TABLE ONLY public._canonurl_keys
    ADD CONSTRAINT _canonurl_keys_pkey PRIMARY KEY (table_name);
ALTER TABLE ONLY public.links
    ADD CONSTRAINT links_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.links
    ADD CONSTRAINT links_url_hash_key UNIQUE (url_hash);
