package canon_test

import (
	"strings"
	"testing"

	"github.com/canonurl/canonurl/canon"
)

func TestFileNamesAreNotURLs(t *testing.T) {
	for name := range strings.FieldsSeq(`model.pt yolov8n.pt my_net.pt notes.org TODO.org Safari.app Safari.app/Contents Logo.ai Makefile.in
		main.py:12 lib.rs:1200 README.md:3 App.svelte:12 Main.java:1200 report.qmd:12 setup.sh lib.rs data.pt docs.rs:12`) {
		if key, err := canon.URL(name); err == nil {
			t.Errorf("%s has the key %s", name, key)
		}
	}
	for name := range strings.FieldsSeq(`sapo.pt kernel.org Wikipedia.org bsky.app claude.ai www.notes.org notes.org/a notes.example.org
		docs.rs/serde example.org:81 nas.lan:8080 www.Example.app example.org bit.ly web.app notion.so docs.rs lobste.rs Claude.ai`) {
		if _, err := canon.URL(name); err != nil {
			t.Error(err)
		}
	}
}
