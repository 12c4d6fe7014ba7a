// The screens, in the order of the navigation. The first is the default.
//
// create(client) is called once for each sign-in, and returns { element, show }.
// show({ parameters, signal, trusted }) is called whenever the screen is entered or its
// database changes, and the signal ends that visit. A visit is trusted if it comes from
// a control of the console, and not from a link.

import { createActivity } from "./screens/activity.js";
import { createFeeds } from "./screens/feeds.js";
import { createNodes } from "./screens/nodes.js";
import { createQuery } from "./screens/query.js";
import { createTenants } from "./screens/tenants.js";
import { createUpload } from "./screens/upload.js";

export const screens = [
  { path: "query", title: "Query", create: createQuery },
  { path: "upload", title: "Upload", create: createUpload },
  { path: "activity", title: "Activity", create: createActivity },
  { path: "tenants", title: "Tenants", create: createTenants },
  { path: "feeds", title: "Feeds", create: createFeeds },
  { path: "nodes", title: "Nodes", create: createNodes },
];
