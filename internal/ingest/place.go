package ingest

import (
	"context"
	"fmt"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/engine"
	"github.com/syncline/syncline/internal/model"
)

// verifyPlace stops the read of a mapping that has moved, unless its rows have moved with it. The mappings of a
// source that have moved go on together or not at all, since a quiet or empty table looks right in any copy.
func (p *pass) verifyPlace(ctx context.Context) error {
	if !p.view.Catalog.HasMoved(p.mapping) {
		return nil
	}
	if p.reader.disproof != nil && !p.isVouchedFor(p.mapping) && !p.answers && p.started.Before(p.reader.nextProof) {
		return p.reader.disproof
	}
	var moved []*model.Mapping
	var against *model.Finding
	for _, m := range p.mapping.Source.Mappings {
		if !p.view.Catalog.HasMoved(m) || p.view.ReadsPaused(m) {
			continue
		}
		switch finding, err := p.disprove(ctx, m); {
		case err != nil:
			return err
		case finding == nil:
			moved = append(moved, m)
		case m == p.mapping:
			against = finding
		case against == nil:
			against = &model.Finding{Problem: connector.Problem{
				Setting: "table",
				What:    fmt.Sprintf("mapping %s has moved together with %s, whose rows are in doubt there", p.mapping, m),
				Remedy:  "it goes on when that one does",
			}}
		}
	}
	if against != nil {
		now := p.port.Now()
		p.reader.nextProof = now.Add(restFactor * now.Sub(p.started))
		p.reader.disproof = &engine.SourceError{Err: &engine.MisfitError{Findings: []model.Finding{*against}}}
		return p.reader.disproof
	}
	p.worker.opts.Log.InfoContext(ctx, "the linked rows are found in the source's new place", "source", p.mapping.Source.Name)
	return p.port.NotePlace(ctx, true, moved...)
}

// disprove returns what speaks against the new place of a mapping, or nil.
func (p *pass) disprove(ctx context.Context, m *model.Mapping) (*model.Finding, error) {
	proof, err := Prove(ctx, p.port.Reader(), p.worker.tables[m.String()], m, p.view.Catalog.MoveOf(m))
	if err != nil || proof.Holds() || p.isVouchedFor(m) && proof.IsOpen() {
		return nil, err
	}
	if !p.view.Catalog.Doubts(m) || p.isVouchedFor(m) {
		err = p.port.NotePlace(ctx, false, m)
	}
	return new(proof.Finding(p.view.Catalog, m)), err
}

// isVouchedFor reports whether a person has resumed a mapping since it was stopped at its present place.
func (p *pass) isVouchedFor(m *model.Mapping) bool {
	return p.view.Catalog.Doubts(m) && p.view.Mappings[m.ID].AcceptTypes
}
