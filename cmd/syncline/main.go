// Syncline keeps the same records identical in every system that holds them.
// Run "syncline help" for its commands.
package main

import "github.com/syncline/syncline"

func main() { syncline.Main() }
