package workload

// A suite is data and queries that one of DuckDB's extensions generates.
type suite struct {
	title string
	// name is that of the extension, and generator that of its function.
	name, generator string
	tables          []keyedTable
	// nullable says that columns may hold NULLs.
	nullable bool
	// tied lists the queries whose ORDER BY leaves the order of some rows open.
	tied []int
	// halves lists those that round an exact half, which DuckDB's floats round down.
	halves []int
}

type keyedTable struct{ name, key string }

var tpch = suite{
	title: "TPC-H", name: "tpch", generator: "dbgen", tied: []int{11},
	tables: []keyedTable{
		{"region", "r_regionkey"}, {"nation", "n_nationkey"}, {"part", "p_partkey"}, {"supplier", "s_suppkey"},
		{"partsupp", "ps_partkey, ps_suppkey"}, {"customer", "c_custkey"}, {"orders", "o_orderkey"}, {"lineitem", "l_orderkey, l_linenumber"},
	},
}

var tpcds = suite{
	title: "TPC-DS", name: "tpcds", generator: "dsdgen", nullable: true, halves: []int{78},
	tables: []keyedTable{
		{"call_center", "cc_call_center_sk"}, {"catalog_page", "cp_catalog_page_sk"}, {"customer", "c_customer_sk"},
		{"customer_address", "ca_address_sk"}, {"customer_demographics", "cd_demo_sk"}, {"date_dim", "d_date_sk"},
		{"household_demographics", "hd_demo_sk"}, {"income_band", "ib_income_band_sk"}, {"item", "i_item_sk"},
		{"promotion", "p_promo_sk"}, {"reason", "r_reason_sk"}, {"ship_mode", "sm_ship_mode_sk"}, {"store", "s_store_sk"},
		{"time_dim", "t_time_sk"}, {"warehouse", "w_warehouse_sk"}, {"web_page", "wp_web_page_sk"}, {"web_site", "web_site_sk"},
		{"inventory", "inv_date_sk, inv_item_sk, inv_warehouse_sk"},
		{"catalog_sales", "cs_item_sk, cs_order_number"}, {"catalog_returns", "cr_item_sk, cr_order_number"},
		{"store_sales", "ss_item_sk, ss_ticket_number"}, {"store_returns", "sr_item_sk, sr_ticket_number"},
		{"web_sales", "ws_item_sk, ws_order_number"}, {"web_returns", "wr_item_sk, wr_order_number"},
	},
}
