import ca.uhn.fhir.batch2.api.IJobMaintenanceService;
import ca.uhn.fhir.batch2.api.IReductionStepExecutorService;
import ca.uhn.fhir.batch2.jobs.export.BulkDataExportProvider;
import ca.uhn.fhir.context.FhirContext;
import ca.uhn.fhir.jpa.provider.JpaSystemProvider;
import ca.uhn.fhir.jpa.search.DatabaseBackedPagingProvider;
import ca.uhn.fhir.rest.server.RestfulServer;
import ca.uhn.fhir.rest.server.provider.ResourceProviderFactory;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.server.Server;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;

/** Serves FHIR R4 on a free loopback port, prints the base URL, and ends when its standard input closes. */
public class HapiServer {
  public static void main(String[] arguments) {
    try {
      System.out.println("Listening at " + start());
      System.in.transferTo(OutputStream.nullOutputStream());
      System.exit(0);
    } catch (Exception failure) {
      // HAPI's threads would keep a failed start alive.
      failure.printStackTrace();
      System.exit(1);
    }
  }

  private static String start() throws Exception {
    var spring = new AnnotationConfigApplicationContext(Storage.class);
    var fhir = new RestfulServer(spring.getBean(FhirContext.class));
    fhir.registerProviders(spring.getBean(ResourceProviderFactory.class).createProviders());
    fhir.registerProvider(spring.getBean(JpaSystemProvider.class));
    fhir.registerProvider(spring.getBean(BulkDataExportProvider.class));
    // The library's own page sizes, 10 by default and 50 at most, make paging the rule.
    fhir.setPagingProvider(spring.getBean(DatabaseBackedPagingProvider.class));

    // HAPI's scheduler moves an export on by one step a minute. This takes its place.
    var jobs = spring.getBean(IJobMaintenanceService.class);
    var reducer = spring.getBean(IReductionStepExecutorService.class);
    Runnable step =
        () -> {
          jobs.forceMaintenancePass();
          reducer.reducerPass();
        };
    Executors.newSingleThreadScheduledExecutor().scheduleWithFixedDelay(step, 1, 1, TimeUnit.SECONDS);

    var servlets = new ServletContextHandler();
    servlets.addServlet(fhir, "/fhir/*");
    var jetty = new Server(new InetSocketAddress("127.0.0.1", 0));
    jetty.setHandler(servlets);
    jetty.start();
    return "http://127.0.0.1:" + jetty.getURI().getPort() + "/fhir";
  }
}
