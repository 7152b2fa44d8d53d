package intake_test

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/podwright/podwright/intake"
	"github.com/podwright/podwright/pods"
)

func validate(t *testing.T, name string, file []byte) error {
	t.Helper()
	read := func(data []byte, err error) any {
		if err != nil {
			t.Fatal(err)
		}
		doc, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
		if err != nil {
			t.Fatal(err)
		}
		return doc
	}
	c := jsonschema.NewCompiler()
	if err := c.AddResource(name, read(json.Marshal(intake.Schemas()[name]))); err != nil {
		t.Fatal(err)
	}
	return c.MustCompile(name).Validate(read(yaml.YAMLToJSON(file)))
}

func TestSchemasPassTheStartersAndRefuseMistakes(t *testing.T) {
	for _, s := range intake.Starters() {
		files, _ := intake.StarterFiles(s.Name)
		answers, _ := intake.Starter(s.Name)
		cast, err := intake.Cast(answers)
		if err != nil {
			t.Fatal(err)
		}
		for name, file := range map[string][]byte{"intake": intake.WithSchemaLine(files[intake.FileName]), "pod": cast} {
			if !bytes.HasPrefix(file, []byte("# yaml-language-server: $schema="+name+".schema.json\n")) {
				t.Errorf("%s: %s does not name its schema", s.Name, name)
			}
			if err := validate(t, name, file); err != nil {
				t.Errorf("%s: %v", s.Name, err)
			}
			for right, wrong := range map[string]string{"\n  produces:": "\n  nevr_above: 5\n  produces:", " type: ": " type: x"} {
				if validate(t, name, bytes.Replace(file, []byte(right), []byte(wrong), 1)) == nil {
					t.Errorf("%s: %s passes with %q", s.Name, name, wrong)
				}
			}
		}
	}
}

func TestSchemasDescribeEveryKey(t *testing.T) {
	var walk func(path string, s *pods.Schema)
	walk = func(path string, s *pods.Schema) {
		for key, property := range s.Properties {
			if property.Description == "" {
				t.Errorf("%s.%s has no description", path, key)
			}
			walk(path+"."+key, property)
		}
		if s.Items != nil {
			walk(path, s.Items)
		}
		if values, ok := s.Additional.(*pods.Schema); ok {
			walk(path, values)
		}
	}
	for name, s := range intake.Schemas() {
		walk(name, s)
	}
}
