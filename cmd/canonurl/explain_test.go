package main

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestExplain(t *testing.T) {
	for _, c := range []struct{ args, want []string }{
		{[]string{"https://a.com/1?utm_source=x"}, []string{"utm_source", "key https://a.com/1 "}},
		{[]string{"TODO: \x1b[2J"}, []string{`\x1b[2J`, "no key"}},
		{[]string{"https://a.com/1/", "https://A.com/1"}, []string{"same page"}},
		{[]string{"https://a.com/1/", "https://A.com/1", "--rules", "strict"}, []string{"different pages", `path "/1/" and "/1"`}},
		{[]string{"http://a.com/?a=1&b=2", "https://a.com/?b=3&a=1"}, []string{`scheme "http" and "https"`, `query "b=2" and "b=3"`}},
		{[]string{"https://ann@a.com", "https://a.com"}, []string{"different pages key"}},
		{[]string{"junk", "junk"}, []string{"never merged"}},
	} {
		got := strings.Join(strings.Fields(mustRun(t, append([]string{"explain"}, c.args...)...)), " ") + " "
		for _, want := range c.want {
			if !strings.Contains(got, want) {
				t.Errorf("explain %q = %q, without %q", c.args, got, want)
			}
		}
	}
}

func TestExplainAsJSON(t *testing.T) {
	var got struct {
		URLs     []struct{ URL, Key string }
		SamePage bool `json:"same_page"`
	}
	if err := json.Unmarshal([]byte(mustRun(t, "explain", "--json", "a.com/1/", "https://a.com/1")), &got); err != nil {
		t.Fatal(err)
	}
	if !got.SamePage || got.URLs[0].URL != "a.com/1/" || got.URLs[0].Key != "https://a.com/1" {
		t.Errorf("%+v", got)
	}
}
