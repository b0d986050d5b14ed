package demo

import (
	"bytes"
	"fmt"
	"os"

	"github.com/syncline/syncline/internal/workbook"
)

// leads returns the visitors of a trade fair: some customers, and two who are new. One of those gave no phone number.
func leads() []customer {
	var all []customer
	for n := 0; n < 20; n += 2 {
		all = append(all, customerNo(n))
	}
	reachable, unreachable := customerNo(inBoth+inCRMOnly+inERPOnly), customerNo(inBoth+inCRMOnly+inERPOnly+1)
	unreachable.phone = "ask at the stand"
	return append(all, reachable, unreachable)
}

func writeLeads(path string) error {
	var file bytes.Buffer
	sheet, err := workbook.NewWriter(&file, "Visitors", []string{"Badge", "Name", "E-mail", "Phone", "City"})
	if err != nil {
		return err
	}
	for i, c := range leads() {
		var cells []workbook.Cell
		for _, text := range []string{fmt.Sprintf("B-%02d", i+1), c.name, c.email, c.phone, c.city} {
			cells = append(cells, workbook.Cell{Kind: workbook.Text, Text: text})
		}
		if err := sheet.Write(cells); err != nil {
			return err
		}
	}
	if err := sheet.Close(); err != nil {
		return err
	}
	return os.WriteFile(path, file.Bytes(), 0o666)
}
