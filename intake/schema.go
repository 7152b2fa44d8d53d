package intake

import (
	"strings"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/table"
)

// Schemas returns the JSON Schemas of intake.yaml and pod.yaml, as "intake" and "pod".
func Schemas() map[string]*pods.Schema {
	return map[string]*pods.Schema{"intake": pods.SchemaOf[Answers](FileName), "pod": pods.SchemaOf[pods.Pod](pods.FileName)}
}

// SchemaFile is the name in a pod's folder of one of Schemas.
func SchemaFile(name string) string { return name + ".schema.json" }

const editorHint = "# yaml-language-server: $schema="

func schemaLine(name string) string { return editorHint + SchemaFile(name) }

// WithSchemaLine heads a file of answers with the line that names its schema
// to an editor, unless it has one.
func WithSchemaLine(answers []byte) []byte {
	text, err := table.Text(answers)
	if err != nil || strings.Contains(text, editorHint) {
		return answers
	}
	end := "\n"
	if strings.Contains(text, "\r\n") {
		end = "\r\n"
	}
	return []byte(schemaLine("intake") + end + text)
}
