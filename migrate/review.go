package migrate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/canonurl/canonurl/migrate/internal/harm"
	"github.com/canonurl/canonurl/migrate/internal/merge"
	"github.com/canonurl/canonurl/migrate/internal/review"
	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
)

// A ReviewError means that a key or a merge could lose or misplace data, so nothing was changed.
type ReviewError struct {
	// Report has all the Questions. Its counts are those of a trial in which each reference is answered as suggested.
	Report Report
}

func (e *ReviewError) Error() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s.%s needs answers first, so nothing was changed", e.Report.Table, e.Report.Column)
	for _, q := range e.Report.Questions {
		fmt.Fprintf(&text, "\n  %s", q.Text)
		if len(q.Answers) > 0 {
			text.WriteString(": " + sqltext.Join(q.Answers, ", or ", func(_ int, a Answer) string { return fmt.Sprintf("%q in Key.%s", a.Value, a.Field) }))
		}
	}
	return text.String()
}

// A Question is one reason why the review stopped.
type Question struct {
	Topic Topic  `json:"topic"`
	Text  string `json:"text"`
	// Answers are the ways to settle it, the suggested one first. If there are none, Text says what to change in the database.
	Answers []Answer `json:"answers,omitempty"`
}

// A Topic is a kind of [Question].
type Topic string

// The topics.
const (
	Scope      Topic = "scope"     // rows with one URL may belong to different owners, or some may be deleted
	Reference  Topic = "reference" // a column without a foreign key may refer to a loser
	BadOutcome Topic = "outcome"   // a trial of the merge did harm
)

// An Answer is a value to add to a field of the [Key].
type Answer struct {
	Field Field  `json:"field"`
	Value string `json:"value"`
}

// A Field names a field of [Key] that can settle a [Question].
type Field string

// The fields.
const (
	FieldPer     Field = "Per"
	FieldWhere   Field = "Where"
	FieldAcross  Field = "Across"
	FieldRefs    Field = "Refs"
	FieldNotRefs Field = "NotRefs"
)

// With returns the key with an answer added.
func (k Key) With(a Answer) Key {
	lists := map[Field]*[]string{FieldPer: &k.Per, FieldAcross: &k.Across, FieldRefs: &k.Refs, FieldNotRefs: &k.NotRefs}
	switch {
	case a.Field != FieldWhere:
		*lists[a.Field] = append(slices.Clip(*lists[a.Field]), a.Value)
	case k.Where == "":
		k.Where = a.Value
	default:
		k.Where = "(" + k.Where + ") AND (" + a.Value + ")"
	}
	return k
}

// reviewScope fails if there are questions that need no rows.
func (j *job) reviewScope() error {
	if j.report.Questions = j.scopeQuestions(); len(j.report.Questions) > 0 {
		return &ReviewError{j.report}
	}
	return nil
}

// scopeQuestions asks from the schema alone, so that a developer meets them on an empty database. A key's scope is settled once.
func (j *job) scopeQuestions() []Question {
	if j.key.NonUnique || j.scopeIsInstalled() {
		return nil
	}
	keyColumns := sqltext.Each(j.keys, func(_ int, k foundKey) string { return k.KeyColumn })
	return j.openQuestions(review.Boundaries(j.schema, j.table, j.key.Column, keyColumns))
}

// reviewCrossings asks about the columns that the schema leaves in doubt, if a loser and its survivor differ there.
func (j *job) reviewCrossings(pairs merge.Pairs) error {
	if j.scopeIsInstalled() {
		return nil
	}
	crossed, err := review.Crossed(j.tx, j.schema, pairs)
	for _, q := range j.openQuestions(crossed) {
		across := q.Answers[len(q.Answers)-1]
		if !slices.ContainsFunc(j.report.Questions, func(asked Question) bool { return slices.Contains(asked.Answers, across) }) {
			j.ask(q)
		}
	}
	return err
}

func (j *job) scopeIsInstalled() bool {
	return (j.old.indexed() || j.old.recorded()) && j.old.sameScope(j.key) && sqltext.Same(j.old.Column, j.key.Column)
}

// openQuestions returns a question for each boundary that the key does not settle.
func (j *job) openQuestions(boundaries []review.Boundary) (questions []Question) {
	k, where := j.key, sqltext.Scan(j.key.Where)
	for _, b := range boundaries {
		if slices.ContainsFunc(b.Columns, func(name string) bool {
			// WHERE user_id = 7 keeps other owners' rows out as well as Per does.
			fixed := where.Find("OR") < 0 && where.After(name, sqltext.Name(name)).At(0).Is("=")
			return sqltext.Has(k.Per, name) || sqltext.Has(k.Across, name) || fixed || b.Where != "" && where.Mentions(name) > 0
		}) {
			continue
		}
		respect := Answer{FieldPer, b.Columns[0]}
		if b.Where != "" {
			respect = Answer{FieldWhere, b.Where}
		}
		questions = append(questions, Question{Scope, b.Text, []Answer{respect, {FieldAcross, b.Columns[0]}}})
	}
	return questions
}

func (j *job) search(refs schema.References) review.Search {
	return review.Search{Tx: j.tx, Schema: j.schema, Table: j.table, URL: j.urlColumn(), Known: refs, Denied: func(table, column string) bool {
		return sqltext.Has(j.key.NotRefs, "*") || sqltext.Has(j.key.NotRefs, table) || sqltext.Has(j.key.NotRefs, table+"."+column)
	}}
}

// checkNotRefs catches a mistyped name.
func (j *job) checkNotRefs() error {
	for _, text := range j.key.NotRefs {
		if text != "*" && !slices.ContainsFunc(j.schema.Objects, func(o schema.Object) bool {
			column, ok := strings.CutPrefix(sqltext.Fold(text), sqltext.Fold(o.Name)+".")
			t := j.schema.Table(o.Name)
			return o.Type == "table" && sqltext.Same(text, o.Name) || ok && (column == "rowid" || t != nil && schema.Holds(t.Whole(), column))
		}) {
			return fmt.Errorf("%s is said to be no reference, but there is no such table or table.column", text)
		}
	}
	return nil
}

// reviewReferences asks about the columns that hold what only losers have. It returns refs with the likely ones added.
func (j *job) reviewReferences(refs schema.References, pairs merge.Pairs) (schema.References, error) {
	search := j.search(refs)
	suspects, err := search.Suspects(pairs)
	if err != nil {
		return nil, err
	}
	for _, s := range suspects {
		deny := Answer{FieldNotRefs, s.Child.Name + "." + s.From[len(s.From)-1].Name}
		held := sqltext.Join(s.To, " and ", func(_ int, c schema.Column) string { return c.Name })
		q := Question{Reference, fmt.Sprintf("%s has no foreign key, but holds the %s of a row that would go (rows: %d)", s, held, s.Rows),
			[]Answer{deny, {FieldRefs, s.Text()}}}
		switch {
		case s.Unwritable != "":
			q.Answers = nil
			q.Text += "; a merge cannot rewrite " + s.Unwritable + ", so make those rows name the survivors first, or say that the column is no reference"
		case s.Likely:
			slices.Reverse(q.Answers)
			refs = refs.With(s.Reference)
		}
		j.ask(q)
	}
	stale, err := search.StaleText(pairs)
	for _, name := range stale {
		j.ask(Question{Topic: Reference, Answers: []Answer{{FieldNotRefs, name + ".rowid"}}, Text: fmt.Sprintf(
			"the full-text table %s stores no text and no trigger deletes from it, so it would find rows that are gone, or others that get their ids; "+
				"have your program fill it again after the merge, unless it is about another table", name)})
	}
	return refs, err
}

func (j *job) ask(q Question) { j.report.Questions = append(j.report.Questions, q) }

func (j *job) askAbout(harmed *harm.Error) {
	q := Question{Topic: BadOutcome, Text: harmed.Text}
	if harmed.Ref != "" {
		q.Answers = []Answer{{FieldRefs, harmed.Ref}, {FieldNotRefs, harmed.Table}}
	} else if harmed.Table != "" {
		q.Text += "; change the trigger or, if they may go to the archive, say that the table " + harmed.Table + " is no reference"
	}
	j.ask(q)
}
