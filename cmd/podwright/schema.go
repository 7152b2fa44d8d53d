package main

import (
	"encoding/json"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/podwright/podwright/intake"
)

func (a *app) schemaCommand() *cobra.Command {
	return a.jsonFlag(&cobra.Command{
		Use: "schema [intake|pod]", Short: "Print the JSON Schema of intake.yaml, of pod.yaml, or both",
		ValidArgs: []string{"intake", "pod"}, Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := cobra.OnlyValidArgs(cmd, args); err != nil {
				return withHint(err, "%s", cmd.UseLine())
			}
			if len(args) == 0 {
				return a.printJSON(intake.Schemas())
			}
			return a.printJSON(intake.Schemas()[args[0]])
		},
	})
}

// writeSchemas puts the schemas where the first line of each YAML file says they are.
func writeSchemas(dir string) error {
	for name, schema := range intake.Schemas() {
		data, err := json.MarshalIndent(schema, "", "  ")
		if err == nil {
			err = replaceFile(filepath.Join(dir, intake.SchemaFile(name)), append(data, '\n'), 0o644)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
