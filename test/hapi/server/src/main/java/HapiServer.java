import ca.uhn.fhir.context.FhirContext;
import ca.uhn.fhir.jpa.provider.JpaSystemProvider;
import ca.uhn.fhir.jpa.search.DatabaseBackedPagingProvider;
import ca.uhn.fhir.rest.server.RestfulServer;
import ca.uhn.fhir.rest.server.provider.ResourceProviderFactory;
import java.io.OutputStream;
import java.net.InetSocketAddress;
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
    // The library's own page sizes, 10 by default and 50 at most, make paging the rule.
    fhir.setPagingProvider(spring.getBean(DatabaseBackedPagingProvider.class));

    var servlets = new ServletContextHandler();
    servlets.addServlet(fhir, "/fhir/*");
    var jetty = new Server(new InetSocketAddress("127.0.0.1", 0));
    jetty.setHandler(servlets);
    jetty.start();
    return "http://127.0.0.1:" + jetty.getURI().getPort() + "/fhir";
  }
}
