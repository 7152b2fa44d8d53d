package cases

import "time"

// A Turn is what an agent or a member system last did for a case.
type Turn struct {
	// Input is a hash of what it was given. A finished turn is not run again
	// while that is unchanged.
	Input string    `json:"input"`
	Model string    `json:"model,omitempty"`
	Tools []ToolUse `json:"tools,omitempty"`
}

// A ToolUse is one call of a tool, or the lack of one.
type ToolUse struct {
	Tool   string `json:"tool"`
	Found  Found  `json:"found"`
	Detail string `json:"detail,omitempty"`
}

// Found keeps nothing found, could not look and chose not to look apart.
type Found string

// What a lookup came to.
const (
	Something   Found = "found"
	Empty       Found = "empty"
	Unreachable Found = "unreachable"
	Skipped     Found = "skipped"
)

// Use is what was spent on a model.
type Use struct {
	Calls  int           `json:"calls"`
	Input  int           `json:"input_tokens"`
	Output int           `json:"output_tokens"`
	Time   time.Duration `json:"nanoseconds"`
}

// Plus adds two uses.
func (u Use) Plus(o Use) Use {
	return Use{u.Calls + o.Calls, u.Input + o.Input, u.Output + o.Output, u.Time + o.Time}
}
