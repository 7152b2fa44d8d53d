package agents

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/podwright/podwright/connectors"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/read"
	"github.com/podwright/podwright/store"
)

func documentKey(hash string) string { return "read/" + hash }

func isImage(f cases.File) bool { return strings.HasPrefix(f.Media, "image/") }

func isTable(f cases.File) bool {
	return f.Media == "application/json" || slices.Contains([]string{".json", ".csv", ".tsv"}, strings.ToLower(path.Ext(f.Name)))
}

func (t Turn) readFields() []pods.Field {
	return slices.DeleteFunc(slices.Clone(t.Pod.Job.Fields), func(f pods.Field) bool { return !f.Read() })
}

func refTo(f pods.Field, item int) pods.Ref {
	if f.PerCase() {
		item = 0
	}
	return pods.Ref{Item: item, Field: f.Name}
}

// fillable reports whether a reading of the file may take v's place. A doubt
// that lies between two documents is not for a reading of one to settle.
func fillable(v cases.Value, file cases.File) bool {
	return v.Text == "" && v.Source.Kind != cases.FromPerson &&
		(v.Doubt == "" || v.Source.File == file.Name && !strings.HasPrefix(v.Doubt, "the mail says "))
}

// nextDocument finds a whole document that leaves something open, and that no
// model has read.
func (t Turn) nextDocument() (task, bool) {
	c, fields := t.Case, t.readFields()
	for i, item := range c.Items {
		file, ok := c.File(item.File)
		if !ok || item.Row > 0 || isTable(file) || c.Turns[documentKey(file.SHA256)].Input != "" {
			continue
		}
		if slices.ContainsFunc(fields, func(f pods.Field) bool { return fillable(c.Get(refTo(f, i+1)), file) }) {
			return task{key: documentKey(file.SHA256), input: file.SHA256, file: file}, true
		}
	}
	return task{}, false
}

func (t Turn) readDocument(ctx context.Context, m pods.Member, th *Thought) error {
	file := th.task.file
	data, err := t.Files.Get(ctx, store.Incoming, file.SHA256)
	if err != nil {
		return fmt.Errorf("fetch %s: %w", file.Name, err)
	}
	opening, words, unread := present(file, data)
	if unread != "" {
		th.stage("context", "%s was not put to the model: %s", file.Name, unread)
		th.apply = func(t Turn) { t.leaveUnread(file, unread) }
		return nil
	}
	th.stage("context", "%s, in which the built-in reader left something open", file.Name)
	opening.Text = fmt.Sprintf("Read this document. Dates and numbers here are written as in %s.\n%s", t.Pod.Locale, opening.Text)
	f := form{charter: &t.Pod.Charter, fields: t.readFields()}
	a, err := t.newTalk(m, th, t.newKit(ctx, m), f, opening).run(ctx)
	if errors.Is(err, errBlind) && isImage(file) {
		th.stage("work", "%v", err)
		th.apply = func(t Turn) { t.leaveUnread(file, "it is an image, and "+errBlind.Error()) }
		return nil
	}
	if err != nil {
		return err
	}
	r, findings := floor{t, file, words}.test(a)
	th.Findings = append(th.Findings, findings...)
	th.stage("verify", "values that %s does not bear out: %d", file.Name, len(findings))
	th.apply = func(t Turn) { t.takeReading(file, r) }
	return nil
}

// present puts a file as the model gets it, or says why it cannot.
func present(file cases.File, data []byte) (e connectors.Exchange, words, unread string) {
	if slices.Contains([]string{"image/jpeg", "image/png", "image/gif", "image/webp"}, file.Media) {
		return connectors.Exchange{Images: []connectors.File{{Name: file.Name, Media: file.Media, Data: data}}}, "", ""
	}
	if isImage(file) {
		return e, "", "it is an image of a kind that models do not take (" + file.Media + "); JPEG and PNG work"
	}
	words, err := read.Words(file, data)
	if err != nil {
		return e, "", cmp.Or(file.Unread, err.Error())
	}
	return connectors.Exchange{Text: quoted("document", words)}, words, ""
}

func (t Turn) leaveUnread(file cases.File, why string) {
	for i, f := range t.Case.Files {
		if f.SHA256 == file.SHA256 && f.Unread != "" {
			t.Case.Files[i].Unread = why
		}
	}
}

// tell leaves the approvers a flag that no later turn replaces.
func (t Turn) tell(format string, args ...any) {
	t.Case.Flags = append(t.Case.Flags, cases.Flag{Text: fmt.Sprintf(format, args...)})
}

// takeReading puts the rows that passed the floor in the place of the file's one item.
func (t Turn) takeReading(file cases.File, r tested) {
	c, rows := t.Case, r.rows
	item := 1 + slices.IndexFunc(c.Items, func(it cases.Item) bool { return it.File == file.SHA256 })
	if slices.ContainsFunc(rows, func(row cases.Values) bool { return len(row) > 0 }) {
		t.leaveUnread(file, "")
	}
	total := c.Items[item-1].Values[t.Pod.Job.Total]
	if len(rows) > 1 && (!fillable(total, file) || len(c.Items)+len(rows) > read.MaxItems+1) {
		t.tell("The model saw %d items in %s, which counts here as one", len(rows), file.Name)
		return
	}
	if len(rows) > 1 {
		t.tell("The model divided %s into %d items", file.Name, len(rows))
		c.Items = slices.Replace(c.Items, item-1, item, divide(c.Items[item-1], rows)...)
	}
	for i, row := range rows {
		for _, f := range t.readFields() {
			if v, ok := row[f.Name]; ok {
				ref := refTo(f, item+i)
				old := c.Get(ref)
				t.fill(file, f, ref, v)
				if s := r.standings[i][f.Name]; old.Text == "" && c.Get(ref).Text != "" && (!s.Labelled || old.Doubt != "") {
					t.tellOthers(file, f, v, s.Others)
				}
			}
		}
	}
}

// tellOthers names the sums that the model passed over.
func (t Turn) tellOthers(file cases.File, f pods.Field, v cases.Value, others []string) {
	const most = 12
	if len(others) == 0 {
		return
	}
	list := strings.Join(others[:min(most, len(others))], ", ")
	if len(others) > most {
		list += fmt.Sprintf(" and %d more", len(others)-most)
	}
	t.tell("A model chose %s as the %s in %s among other sums: %s", v.Text, spoken(f), file.Name, list)
}

// divide makes an item for each row. A person's value goes with them all, and a
// sure one with the first row that has it too.
func divide(whole cases.Item, rows []cases.Values) []cases.Item {
	items := make([]cases.Item, len(rows))
	for i := range items {
		items[i] = cases.Item{File: whole.File, Row: i + 1, Values: cases.Values{}}
	}
	for name, v := range whole.Values {
		sure := max(0, slices.IndexFunc(rows, func(row cases.Values) bool { return row[name].Text == v.Text }))
		for i := range items {
			if v.Source.Kind == cases.FromPerson || v.Text != "" && i == sure {
				items[i].Values[name] = v
			}
		}
	}
	return items
}

func (t Turn) fill(file cases.File, f pods.Field, ref pods.Ref, v cases.Value) {
	c := t.Case
	old := c.Get(ref)
	byModel := old.Source.By == c.At && old.Source.Kind != cases.FromPerson
	switch {
	case byModel && old.Text != "" && v.Text != "" && cases.Fold(f, old.Text) != cases.Fold(f, v.Text):
		c.Put(ref, cases.Value{Source: cases.Source{Kind: cases.FromDocument}, Doubt: fmt.Sprintf("the model read %s in %s and %s in %s",
			old.Text, old.Source.File, v.Text, file.Name)})
	case !fillable(old, file) || old.Doubt != "" && (v.Source.Kind != cases.FromDocument || v.Text == "" || byModel):
	case old.Doubt != "":
		t.tell("The model took %s as the %s in %s, where %s", v.Text, spoken(f), file.Name, old.Doubt)
		fallthrough
	default:
		c.Put(ref, v)
	}
}

// modelFlags names the values that rest on the model's word alone.
func (t Turn) modelFlags() []string {
	c := t.Case
	var flags []string
	for _, kind := range []struct {
		of  cases.SourceKind
		say string
	}{
		{cases.Seen, "Only a model has seen this in %s, so compare it with the picture: %s"},
		{cases.FromAgent, "This is the model's judgement of %s: %s"},
	} {
		values := map[string][]string{}
		for _, f := range t.readFields() {
			for _, ref := range c.Refs(f) {
				if v := c.Get(ref); v.Source.Kind == kind.of && v.Text != "" {
					values[v.Source.File] = append(values[v.Source.File], spoken(f)+" "+clip(v.Text, 80))
				}
			}
		}
		for _, file := range c.Files {
			if len(values[file.Name]) > 0 {
				flags = append(flags, fmt.Sprintf(kind.say, file.Name, strings.Join(values[file.Name], ", ")))
			}
		}
	}
	return flags
}
