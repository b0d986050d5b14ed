package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// A caller is a client of one node's API.
type caller struct {
	url, token string
	client     *http.Client
}

// createToken takes as its role what follows --role.
func (t trial) createToken(ctx context.Context, name string, role ...string) (string, error) {
	token, err := t.command(ctx, append([]string{"token", "create", name, "--role"}, role...)...).Output()
	if err != nil {
		return "", fmt.Errorf("syncline token create: %w", err)
	}
	return strings.TrimSpace(string(token)), nil
}

func (c caller) call(ctx context.Context, method, path string, body io.Reader, answer any) error {
	req, err := http.NewRequestWithContext(ctx, method, c.url+path, body)
	if err != nil {
		return err
	}
	req.Header = http.Header{"Authorization": {"Bearer " + c.token}, "Content-Type": {"application/json"}}
	resp, err := c.client.Do(req)
	if err != nil {
		return err
	}
	data, err := io.ReadAll(resp.Body)
	if err := errors.Join(err, resp.Body.Close()); err != nil {
		return err
	}
	if resp.StatusCode != http.StatusOK {
		return fmt.Errorf("%s %s: %s", method, path, data)
	}
	return json.Unmarshal(data, answer)
}
