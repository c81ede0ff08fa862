// Package funcs defines every SQL function, apart from any one SQLite. The three Go drivers and the loadable
// extension all register this list.
package funcs

import (
	"bytes"
	"slices"

	"github.com/canonurl/canonurl/canon"
	"github.com/canonurl/canonurl/sqlfunc/sqlname"
)

// Functions lists the SQL functions.
var Functions = slices.Concat(
	withRules(sqlname.CanonicalURL, 1, canonicalURL),
	withRules(sqlname.SamePage, 2, samePage),
	withRules(sqlname.CanonicalURLHash, 1, hash),
	withRules(sqlname.CanonicalURLExplain, 1, explain),
	withoutRules(sqlname.CanonicalURLVersion, 0, version),
	withRules(sqlname.CleanURL, 1, clean),
	withRules(sqlname.URLPattern, 1, pattern),
	withoutRules(sqlname.URLResolve, 2, resolve),
	withoutRules(sqlname.URLPart, 2, part),
	withoutRules(sqlname.URLParam, 2, param),
	withoutRules(sqlname.URLDomain, 1, domain),
)

func withoutRules(name string, arity int, evaluate evaluator) []*Function {
	return []*Function{{Name: name, Arity: arity, evaluate: evaluate}}
}

// withRules defines a function that takes rules as an optional argument, after the arity others.
func withRules(name string, arity int, evaluate evaluator) []*Function {
	return append(withoutRules(name, arity, evaluate), &Function{Name: name, Arity: arity + 1, HasRules: true, evaluate: evaluate})
}

func canonicalURL(buf []byte, rules *canon.Rules, url, _ Arg) Result {
	return textOrNull(rules.Append(buf, url.Text))
}

func samePage(buf []byte, rules *canon.Rules, a, b Arg) Result {
	first, err := rules.Append(buf, a.Text)
	if err != nil {
		return Result{}
	}
	second, err := rules.Append(first[len(first):], b.Text)
	if err != nil {
		return Result{}
	}
	if bytes.Equal(first, second) {
		return Result{Kind: Integer, Integer: 1}
	}
	return Result{Kind: Integer}
}

func hash(buf []byte, rules *canon.Rules, url, _ Arg) Result {
	key, err := rules.Append(buf, url.Text)
	if err != nil {
		return Result{}
	}
	sum := canon.HashKey(key)
	return Result{Kind: Blob, Bytes: append(buf, sum[:]...)}
}

func explain(_ []byte, rules *canon.Rules, url, _ Arg) Result {
	return Result{Kind: Text, Bytes: rules.Explain(url.Text).JSON()}
}

func version([]byte, *canon.Rules, Arg, Arg) Result {
	return Result{Kind: Integer, Integer: canon.Version}
}

func clean(buf []byte, rules *canon.Rules, url, _ Arg) Result {
	return textOrNull(rules.AppendClean(buf, url.Text))
}

func pattern(buf []byte, rules *canon.Rules, url, _ Arg) Result {
	return textOrNull(rules.AppendPattern(buf, url.Text))
}

func resolve(buf []byte, _ *canon.Rules, base, ref Arg) Result {
	if ref.Null {
		return Result{}
	}
	url, err := canon.Resolve(base.Text, ref.Text)
	return textIf(err == nil, buf, url)
}

func part(buf []byte, _ *canon.Rules, url, name Arg) Result {
	if name.Null {
		return Result{}
	}
	wanted, err := canon.ParsePart(name.Text)
	if err != nil {
		return Result{Kind: Error, Bytes: []byte(err.Error())}
	}
	value, ok := wanted.Of(url.Text)
	return textIf(ok, buf, value)
}

func param(buf []byte, _ *canon.Rules, url, name Arg) Result {
	if name.Null {
		return Result{}
	}
	value, ok := canon.Param(url.Text, name.Text)
	return textIf(ok, buf, value)
}

func domain(buf []byte, _ *canon.Rules, url, _ Arg) Result {
	value, ok := canon.Domain(url.Text)
	return textIf(ok, buf, value)
}

func textOrNull(text []byte, err error) Result {
	if err != nil {
		return Result{}
	}
	return Result{Kind: Text, Bytes: text}
}

func textIf(ok bool, buf []byte, value string) Result {
	if !ok {
		return Result{}
	}
	return Result{Kind: Text, Bytes: append(buf, value...)}
}
