// Command service is an enrichment service that knows the cities of two postcodes.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net"
	"net/http"
)

func main() {
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:8765")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("listening on", listener.Addr())
	http.HandleFunc("POST /city", findCity)
	log.Fatal(http.Serve(listener, nil))
}

// findCity is sent the record's fields, and answers with those that it sets.
func findCity(w http.ResponseWriter, r *http.Request) {
	var request struct{ Fields struct{ Postcode string } }
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	city, known := map[string]string{"90325": "Umeå", "22350": "Lund"}[request.Fields.Postcode]
	if !known {
		http.Error(w, "unknown postcode", http.StatusUnprocessableEntity)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	if err := json.NewEncoder(w).Encode(map[string]any{"fields": map[string]string{"city": city}}); err != nil {
		log.Print(err)
	}
}
