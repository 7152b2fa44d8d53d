package pods

// Facts are the values that an expression can name, in their canonical
// spelling. A value that is not known is absent from its map, or empty.
type Facts struct {
	Fields    map[string]string
	Items     []map[string]string
	Total     string
	Requester string
	Out       map[string]bool
}

// A Ref names a value: an item's field, or with Item 0 one of the case.
type Ref struct {
	Item  int    `json:"item,omitempty"` // from 1
	Field string `json:"field"`
}

// Truth is the value of a condition that may not have been evaluable.
type Truth int

// The zero Truth is Unknown, so that nothing passes by default.
const (
	Unknown Truth = iota
	False
	True
)

// A Result is a condition tried on a case. A condition that names an item's
// field is tried on each item, and is True if it holds for any.
type Result struct {
	// Truth is Unknown only where the missing values could change the answer:
	// "false and unknown" is False, "true or unknown" is True.
	Truth  Truth
	Items  []int  // the items, from 1, for which it is True
	Unsure []int  // the items for which it is Unknown
	Absent []Ref  // every value that it names and the case lacks, whatever the Truth
	Why    string // why it is Unknown: "category is not known", "division by zero"
}
