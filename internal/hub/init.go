package hub

import (
	"context"

	"github.com/syncline/syncline/internal/config"
	"github.com/syncline/syncline/internal/ops/scaffold"
)

// Init writes a first config from the schemas and samples of some systems. It needs no store, and changes no system.
func Init(ctx context.Context, req scaffold.Request, parts config.Parts) (scaffold.Result, error) {
	return scaffold.Write(ctx, req, parts)
}
