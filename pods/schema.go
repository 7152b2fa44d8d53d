package pods

import (
	"cmp"
	"reflect"
	"strings"
)

// A Schema is as much of JSON Schema (draft 7) as the YAML files need.
type Schema struct {
	Dialect     string             `json:"$schema,omitempty"`
	Title       string             `json:"title,omitempty"`
	Description string             `json:"description,omitempty"`
	Type        []string           `json:"type,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
	Pattern     string             `json:"pattern,omitempty"`
	Items       *Schema            `json:"items,omitempty"`
	Properties  map[string]*Schema `json:"properties,omitempty"`
	Required    []string           `json:"required,omitempty"`
	Additional  any                `json:"additionalProperties,omitempty"` // false, or a *Schema
}

// SchemaOf describes the file that Decode reads into a T. It covers keys and
// the sorts of their values; the rest is for package check.
func SchemaOf[T any](title string) *Schema {
	s := schemaOf(reflect.TypeFor[T]())
	s.Dialect, s.Title = "http://json-schema.org/draft-07/schema#", title
	return s
}

func schemaOf(t reflect.Type) *Schema {
	switch t {
	case reflect.TypeFor[*Amount]():
		return &Schema{Type: []string{"number", "string"}, Pattern: plainNumber.String()}
	case reflect.TypeFor[People]():
		return &Schema{Type: []string{"array", "string"}, Items: schemaOf(reflect.TypeFor[Person]())}
	case reflect.TypeFor[Members]():
		return &Schema{Type: []string{"object"}, Additional: schemaOf(t.Elem())}
	case reflect.TypeFor[Recipient](), reflect.TypeFor[ToolUse]():
		s := mappingSchema(t)
		s.Type = append(s.Type, "string", "number")
		return s
	case reflect.TypeFor[Ability]():
		return &Schema{Enum: keyChoices["System.can"]}
	}
	switch t.Kind() {
	case reflect.Pointer:
		return schemaOf(t.Elem())
	case reflect.Struct:
		return mappingSchema(t)
	case reflect.Map:
		return &Schema{Type: []string{"object"}, Additional: schemaOf(t.Elem())}
	case reflect.Slice:
		return &Schema{Type: []string{"array"}, Items: schemaOf(t.Elem())}
	case reflect.Bool:
		return &Schema{Type: []string{"boolean", "string"}, Pattern: `^([Yy](es|ES)?|[Nn][Oo]?|[Oo]([Nn]|ff|FF)|true|false)$`}
	case reflect.Int:
		return &Schema{Type: []string{"integer"}}
	}
	// Decode takes any plain value as text, such as the id 1042.
	return &Schema{Type: []string{"string", "number", "boolean"}}
}

func mappingSchema(t reflect.Type) *Schema {
	s := &Schema{Type: []string{"object"}, Properties: map[string]*Schema{}, Additional: false}
	s.addKeys(t)
	return s
}

func (s *Schema) addKeys(t reflect.Type) {
	for i := range t.NumField() {
		field := t.Field(i)
		name, options, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		if options == "inline" {
			s.addKeys(field.Type)
		}
		if !field.IsExported() || name == "-" || options == "inline" {
			continue
		}
		name = cmp.Or(name, strings.ToLower(field.Name))
		key, property := t.Name()+"."+name, schemaOf(field.Type)
		if choices := keyChoices[key]; choices != nil && property.Items == nil {
			property = &Schema{Enum: choices}
		}
		property.Description = keyMeanings[key]
		switch {
		case options != "omitempty":
			s.Required = append(s.Required, name)
		case property.Enum == nil && field.Type != reflect.TypeFor[Expr]() && field.Type != reflect.TypeFor[*Amount]():
			property.Type = append(property.Type, "null")
		}
		s.Properties[name] = property
	}
}
