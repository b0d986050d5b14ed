package cli

import "github.com/spf13/cobra"

func (a *app) eraseCommand() *cobra.Command { return &cobra.Command{Use: "erase", Hidden: true} }
