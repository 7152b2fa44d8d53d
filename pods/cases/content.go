package cases

// An Item is a receipt or a row: one set of the job's fields.
type Item struct {
	File   string `json:"file,omitempty"` // the hash of the file that supplied it
	Row    int    `json:"row,omitempty"`  // its place among that file's rows, from 1; 0 for a whole document
	Values Values `json:"values,omitempty"`
}

// Values holds fields by name. One that nothing was found for is absent.
type Values map[string]Value

// A Value is a field's content and where it came from. Either Text or Doubt is set.
type Value struct {
	Text string `json:"text,omitempty"` // in the canonical spelling of its pods.FieldType
	// Doubt says why what was found could not be taken, as a clause that can
	// stand in a question: "line 12 says 9.00 and line 14 says 9.50".
	Doubt  string `json:"doubt,omitempty"`
	Source Source `json:"source"`
	// Original is a sum in another currency as it was written, or the value that
	// a document gave before a person replaced it.
	Original string `json:"original,omitempty"`
}

// A Source says how a value is known.
type Source struct {
	Kind  SourceKind `json:"kind"`
	File  string     `json:"file,omitempty"`  // the file's name
	Where string     `json:"where,omitempty"` // "line 12", "line 3, column Amount", "items[2].amount"
	Words string     `json:"words,omitempty"` // the words that were read, or the formula
	By    string     `json:"by,omitempty"`    // the person's id, or requester
}

// SourceKind is one of the ways in which a value can be known.
type SourceKind string

// The kinds of source.
const (
	FromDocument SourceKind = "document"
	FromKey      SourceKind = "key"
	Computed     SourceKind = "computed"
	FromPerson   SourceKind = "person"
	// Seen is a value in a picture, which only a model has seen.
	Seen SourceKind = "seen"
	// FromAgent is what an agent or a member system found or drafted. By names it.
	FromAgent SourceKind = "agent"
)

// A File is something that came with the request, or a finished document.
type File struct {
	Name   string `json:"name"` // a base name, safe to write to disk
	SHA256 string `json:"sha256"`
	Size   int64  `json:"size"`
	Media  string `json:"media"`
	// Supporting files are kept with the case and supply no item.
	Supporting bool `json:"supporting,omitempty"`
	// Unread says why nothing could be taken from the file, as a clause: "it is
	// an image". The file then has one empty item for a person to fill.
	Unread string `json:"unread,omitempty"`
}
