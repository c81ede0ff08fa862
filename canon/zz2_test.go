package canon_test

import (
	"fmt"
	"github.com/canonurl/canonurl/canon"
	"math/rand/v2"
	"os"
	"sort"
	"strings"
	"testing"
)

func TestAudit(t *testing.T) {
	p := os.Getenv("AUDIT")
	if p == "" {
		t.Skip()
	}
	r := mustRules(t, p)
	g := map[string][]string{}
	seen := map[string]bool{}
	nk := 0
	for _, u := range corpus(t, "urls-reddit.txt") {
		if seen[u] {
			continue
		}
		seen[u] = true
		k, err := r.URL(u)
		if err != nil {
			nk++
			if nk < 15 {
				fmt.Println("NOKEY", err)
			}
			continue
		}
		if p == "loose" {
			d, _ := canon.URL(u)
			if seen["k"+d] {
				continue
			}
			seen["k"+d] = true
		}
		g[k] = append(g[k], u)
	}
	by := map[string][]string{}
	var ks []string
	for k, us := range g {
		if len(us) < 2 {
			continue
		}
		ks = append(ks, k)
		for _, u := range us[1:] {
			c := map[canon.Step]int{}
			for _, s := range r.Explain(us[0]).Steps {
				c[s] |= 1
			}
			for _, s := range r.Explain(u).Steps {
				c[s] |= 2
			}
			rs := map[string]bool{}
			for s, v := range c {
				if v != 3 {
					rs[s.Rule] = true
				}
			}
			for x := range rs {
				by[x] = append(by[x], fmt.Sprintf("%.150s  ~  %.150s", strings.TrimPrefix(us[0], "http://"), strings.TrimPrefix(u, "http://")))
			}
		}
	}
	fmt.Println(len(seen), len(g), nk)
	sort.Slice(ks, func(i, j int) bool { return len(g[ks[i]]) > len(g[ks[j]]) })
	for _, k := range ks[:25] {
		fmt.Printf("BIG %d %.80s <= %.100s | %.100s\n", len(g[k]), k, g[k][1], g[k][len(g[k])-1])
	}
	for x, l := range by {
		sort.Strings(l)
		rand.New(rand.NewPCG(1, 1)).Shuffle(len(l), func(i, j int) { l[i], l[j] = l[j], l[i] })
		os.WriteFile("/tmp/x/audit-"+p+"-"+x, []byte(strings.Join(l, "\n")+"\n"), 0o644)
		fmt.Println(x, len(l))
	}
}
func TestDropped(t *testing.T) {
	if os.Getenv("AUDIT") == "" {
		t.Skip()
	}
	r := mustRules(t, os.Getenv("AUDIT"))
	c := map[string]map[string]int{}
	for _, u := range corpus(t, "urls-reddit.txt") {
		e := r.Explain(u)
		h, _ := canon.Host.Of(e.Key)
		h = strings.TrimPrefix(h, "www.")
		for _, s := range e.Steps {
			k := ""
			switch s.Rule {
			case "article-query", "site-parameter", "loose-parameter":
				n, _, _ := strings.Cut(s.Detail, "=")
				k = s.Rule[:4] + " " + h
				if len(n) > 14 {
					n = n[:14]
				}
				if s.Rule[0] == 'l' {
					k = "loose"
				}
				if c[k] == nil {
					c[k] = map[string]int{}
				}
				c[k][n]++
			case "fragment":
				if !strings.Contains(h, "wikipedia") && !strings.Contains(s.Detail, "#.") && !strings.Contains(s.Detail, "xzz") && len(s.Detail) > 1 && strings.Count(e.Key, "/") <= 3 && len(e.Key) < len(h)+26 {
					k = "frag"
					if c[k] == nil {
						c[k] = map[string]int{}
					}
					c[k][fmt.Sprintf("%.70s", strings.SplitN(u, "//", 2)[1])]++
				}
			}
		}
	}
	var o []string
	for k, m := range c {
		var ns []string
		for n := range m {
			ns = append(ns, n)
		}
		sort.Strings(ns)
		o = append(o, k+": "+strings.Join(ns, " "))
	}
	sort.Strings(o)
	fmt.Println(strings.Join(o, "\n"))
}
func TestTSV(t *testing.T) {
	if os.Getenv("AUDIT") == "" {
		t.Skip()
	}
	for _, l := range corpus(t, "tracking-params.tsv")[1:] {
		f := strings.Split(l, "\t")
		h := strings.Replace(f[1], ".*", ".com", 1)
		if h == "*" {
			h = "example.com"
		}
		u := "https://" + h + "/some/page"
		if !canon.SamePage(u, u+"?"+f[0]+"=abc123xyz") {
			fmt.Print(f[1], ":", f[0], "(", f[2], ",", len(f[4]), ") ")
		}
	}
	fmt.Println()
	for _, l := range corpus(t, "site-params.tsv")[1:] {
		f := strings.Split(l, "\t")
		u := "https://" + f[0] + "/2020/01/some-long-story-slug"
		var kept []string
		for _, p := range strings.Fields(f[2]) {
			n := p[:strings.LastIndex(p, ":")]
			if !canon.SamePage(u, u+"?"+n+"=abc") {
				kept = append(kept, p)
			}
		}
		fmt.Println(f[0], canon.SamePage(u, "http"+u[5:]), kept)
	}
}
