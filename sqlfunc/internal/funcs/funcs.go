// Package funcs defines every SQL function, in terms that know nothing of SQLite. The driver and the
// loadable extension both register this table.
package funcs

import (
	"bytes"

	"github.com/canonurl/canonurl/canon"
	"github.com/canonurl/canonurl/sqlfunc/sqlname"
)

// Arg is an SQL argument read as text. Text is valid only during the call, and is empty for NULL.
type Arg struct {
	Text string
	Null bool
}

// Kind is the SQL type of a Result.
type Kind int32

// The kinds of Result.
const (
	Null Kind = iota
	Text
	Blob
	Integer
	Error // Bytes holds the message
)

// Result is what a function returns. Its zero value is NULL. At four words, it stays in registers.
type Result struct {
	Kind    Kind
	Integer int32
	Bytes   []byte
}

// Function is one SQL function.
type Function struct {
	Name       string
	Args       int  // not counting rules
	TakesRules bool // as an optional last argument
	// Eval appends its result to buf, which is empty and has room for most results.
	Eval func(buf []byte, rules *canon.Rules, a, b Arg) Result
}

// Functions lists the SQL functions.
var Functions = []Function{
	{Name: sqlname.CanonicalURL, Args: 1, TakesRules: true, Eval: canonicalURL},
	{Name: sqlname.SamePage, Args: 2, TakesRules: true, Eval: samePage},
	{Name: sqlname.CanonicalURLHash, Args: 1, TakesRules: true, Eval: hash},
	{Name: sqlname.CanonicalURLExplain, Args: 1, TakesRules: true, Eval: explain},
	{Name: sqlname.CanonicalURLVersion, Eval: version},
	{Name: sqlname.URLPattern, Args: 1, TakesRules: true, Eval: pattern},
	{Name: sqlname.URLResolve, Args: 2, Eval: resolve},
	{Name: sqlname.URLPart, Args: 2, Eval: part},
	{Name: sqlname.URLParam, Args: 2, Eval: param},
	{Name: sqlname.URLDomain, Args: 1, Eval: domain},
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
