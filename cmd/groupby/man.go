//go:build man

package main

import (
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
)

// The man command is built only for packaging: its libraries would slow every start.
func init() { packagingCommands = append(packagingCommands, newManCommand()) }

func newManCommand() *cobra.Command {
	return &cobra.Command{
		Use: "man DIR", Short: "Write the man pages", Hidden: true, Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := os.MkdirAll(args[0], 0o755); err != nil {
				return err
			}
			cmd.Root().DisableAutoGenTag = true
			for _, command := range cmd.Root().Commands() {
				if workers := command.Flags().Lookup("workers"); workers != nil {
					workers.DefValue = "N" // not the CPUs of the machine that built the pages
				}
			}
			return doc.GenManTree(cmd.Root(), &doc.GenManHeader{Section: "1", Source: "groupby " + buildVersion()}, args[0])
		},
	}
}
